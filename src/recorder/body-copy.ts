import type { IncomingMessage } from "node:http";
import { decompress, type Compression } from "../io/decompress";

/** Half of what the importer takes in one record. */
const MAX_BODY_BYTES = 64 * 1024 * 1024;
const COMPRESSIONS = new Map<string, Compression>([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "deflate"],
  ["br", "br"],
  ["zstd", "zstd"],
]);

/** Keeps a copy of a body as it passes. */
export class BodyCopy {
  private chunks: Buffer[] = [];
  private size = 0;

  constructor(private readonly message: IncomingMessage) {
    message.on("data", (chunk: Buffer) => {
      this.size += chunk.length;
      if (this.size > MAX_BODY_BYTES) this.chunks = [];
      else this.chunks.push(chunk);
    });
  }

  /** What has come so far, decompressed. Throws if that cannot be done. */
  text(): string {
    if (this.size > MAX_BODY_BYTES) throw new Error("a body is larger than the limit of 64 MB");
    const encodings = (this.message.headers["content-encoding"] ?? "").toLowerCase().split(",");
    const bytes = encodings.reduceRight<Buffer>(
      (body, name) => decode(body, name.trim()),
      Buffer.concat(this.chunks),
    );
    return new TextDecoder().decode(bytes);
  }
}

function decode(bytes: Buffer, encoding: string): Buffer {
  if (encoding === "" || encoding === "identity") return bytes;
  const compression = COMPRESSIONS.get(encoding);
  if (!compression) throw new Error("a body has an unknown Content-Encoding");
  return Buffer.concat([...decompress(bytes, compression, { limit: MAX_BODY_BYTES, isPart: true })]);
}
