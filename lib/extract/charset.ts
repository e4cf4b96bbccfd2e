import { decodeBuffer } from 'encoding-sniffer';
import type { SnifferOptions } from 'encoding-sniffer/sniffer';

/** Browsers obey a meta tag anywhere in `<head>`, and not only in the standard's first 1,024 bytes. */
const MIN_SCANNED_BYTES = 1024;
const MAX_SCANNED_BYTES = 65_536;
/** The sniffer is slow and reads all that it is allowed to, though no tag after this one can name an encoding. */
const UP_TO_LAST_MENTION = /^.*(?:charset|encoding)[^<]*/is;
const SIGNATURE_BYTES = 8;

/** How a body's encoding is found. `contentType` is the raw header. */
export function sniffing(body: Buffer, contentType: string): SnifferOptions {
  const headEnd = body.subarray(0, MAX_SCANNED_BYTES).indexOf('</head>');
  const head = body.toString('latin1', 0, headEnd === -1 ? MAX_SCANNED_BYTES : Math.max(headEnd, MIN_SCANNED_BYTES));
  return {
    transportLayerEncodingLabel: /;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'utf-8',
    maxBytes: UP_TO_LAST_MENTION.exec(head)?.[0].length ?? SIGNATURE_BYTES,
  };
}

export function decodeBody(body: Uint8Array, contentType: string): string {
  const buffer = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  return decodeBuffer(buffer, sniffing(buffer, contentType));
}
