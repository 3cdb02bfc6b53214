# A tool result over budget is stored whole, and the model gets a first page and any other part on request.
# CONTEXT_BUDGET_STORE=on, off or a folder says whether results are also kept on disk.
from .constants import PAGE_REF, READ_PAGE, Family
from .frameworks.bounds import BoundOptions
from .frameworks.langchain_agents import paging_middleware
from .frameworks.mcp_servers import bound_server
from .frameworks.openai_agents import bound_agent
from .frameworks.pydantic_agents import paging_capability
from .pager import PageOptions, Pager, create_pager, paginate, paginate_list, read_page
from .stored import StoredResult
from .stores import Store, disk_store, memory_store

__all__ = [
    "PAGE_REF",
    "READ_PAGE",
    "BoundOptions",
    "Family",
    "PageOptions",
    "Pager",
    "Store",
    "StoredResult",
    "bound_agent",
    "bound_server",
    "create_pager",
    "disk_store",
    "memory_store",
    "paginate",
    "paginate_list",
    "paging_capability",
    "paging_middleware",
    "read_page",
]
