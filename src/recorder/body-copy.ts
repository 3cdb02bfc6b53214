import type { IncomingMessage } from "node:http";
import { brotliDecompressSync, constants, inflateRawSync, unzipSync } from "node:zlib";
import { Decompress } from "fzstd";

/** Half of what the importer takes in one record. */
const MAX_BODY_BYTES = 64 * 1024 * 1024;
const TOO_LARGE = "a body is larger than the limit of 64 MB";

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
    if (this.size > MAX_BODY_BYTES) throw new Error(TOO_LARGE);
    const encodings = (this.message.headers["content-encoding"] ?? "").toLowerCase().split(",");
    const bytes = encodings.reduceRight<Buffer>(
      (body, name) => decode(body, name.trim()),
      Buffer.concat(this.chunks),
    );
    return new TextDecoder().decode(bytes);
  }
}

function decode(bytes: Buffer, encoding: string): Buffer {
  // Flushing rather than finishing reads a stream that was cut short.
  const options = { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
  switch (encoding) {
    case "":
    case "identity":
      return bytes;
    case "gzip":
    case "x-gzip":
      return unzipSync(bytes, options);
    case "deflate":
      // Some servers leave out the zlib header, whose first byte ends in 8.
      return (bytes[0] ?? 0) % 16 === 8 ? unzipSync(bytes, options) : inflateRawSync(bytes, options);
    case "br":
      return brotliDecompressSync(bytes, { ...options, finishFlush: constants.BROTLI_OPERATION_FLUSH });
    case "zstd":
      return unzstd(bytes);
    default:
      throw new Error("a body has an unknown Content-Encoding");
  }
}

function unzstd(bytes: Buffer): Buffer {
  const parts: Buffer[] = [];
  let size = 0;
  new Decompress((part) => {
    if ((size += part.length) > MAX_BODY_BYTES) throw new Error(TOO_LARGE);
    parts.push(Buffer.from(part));
  }).push(bytes);
  return Buffer.concat(parts);
}
