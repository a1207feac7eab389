/**
 * Decides whether a key press is free for step navigation, or belongs to the browser or a focused
 * element.
 */

export const TEXT_ENTRY_SELECTOR = "select, textarea, [contenteditable]";

/**
 * Whether the key is pressed without Alt, Meta or Control, and is neither handled nor needed by its target.
 *
 * @param consumerSelectors Selectors for the elements that use this key themselves.
 */
export function isKeyAvailable(event: KeyboardEvent, consumerSelectors: string[]): boolean {
  const { altKey, metaKey, ctrlKey, defaultPrevented, target } = event;
  const isConsumed =
    target instanceof Element && consumerSelectors.some((selector) => target.matches(selector));
  return !(altKey || metaKey || ctrlKey || defaultPrevented || isConsumed);
}
