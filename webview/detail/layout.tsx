// The pieces that every kind of detail is made of.
import type { ComponentChildren, VNode } from "preact";

export function Heading({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="detail-heading">
      <h2 class="clip" title={title}>
        {title}
      </h2>
      {children}
    </div>
  );
}

export function Amount({ tokens, children }: { tokens: string; children: ComponentChildren }): VNode {
  return (
    <p class="amount">
      <b>{tokens}</b> {children}
    </p>
  );
}

export function Fact({
  name,
  note,
  children,
}: {
  name: string;
  note?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <>
      <dt title={note ?? ""}>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function Section(props: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section>
      <div class="section-heading">
        <h3>{props.title}</h3>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}
