/**
 * Encodes a scene's parameters in a URL, and decodes them.
 *
 * The `code` parameter goes in the fragment, where no server sees it or limits its length. All others go in the query.
 */

/** Whether the fragment of `url` holds code, and not an anchor. */
export const hasCodeFragment = (url: URL) => url.hash.startsWith("#code=");

/** Returns `pageUrl` with `parameters` set on it. Its own code is dropped, and its other parameters are kept. */
export function buildLinkUrl(pageUrl: string, parameters: Iterable<string[]>): URL {
  const url = new URL(pageUrl);
  if (hasCodeFragment(url)) url.hash = "";
  for (const [name, value] of parameters) {
    if (name === "code") url.hash = String(new URLSearchParams({ code: value }));
    else url.searchParams.set(name, value);
  }
  return url;
}

/** Returns the parameters of `linkUrl`: those in its query, then those in its fragment if that holds code. */
export function parseLinkQuery(linkUrl = location.href): URLSearchParams {
  const url = new URL(linkUrl);
  return new URLSearchParams(hasCodeFragment(url) ? `${url.search}&${url.hash.slice(1)}` : url.search);
}
