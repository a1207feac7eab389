/** A short checksum that identifies a text in a storage key. It is not cryptographic. */

const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** Computes the 32-bit FNV-1a hash of the UTF-16 code units of `text`, as base-36 digits. */
export function computeChecksum(text: string): string {
  let hash = FNV_OFFSET_BASIS;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return (hash >>> 0).toString(36);
}
