/**
 * Makes a container's buttons one stop for Tab, with the arrow keys moving by so many buttons across and down.
 * Call the result after the buttons have been replaced.
 */
export function arrowKeysMoveAmong(
  container: HTMLElement,
  { across, down }: { across: number; down: number },
): () => void {
  const moves: Partial<Record<string, number>> = {
    ArrowLeft: -across,
    ArrowRight: across,
    ArrowUp: -down,
    ArrowDown: down,
  };
  const buttons = (): HTMLButtonElement[] => [...container.querySelectorAll('button')];
  const settle = (): void => {
    const all = buttons();
    const chosen = all.find((one) => one === document.activeElement) ?? all.find((one) => one.ariaCurrent) ?? all[0];
    for (const one of all) one.tabIndex = one === chosen ? 0 : -1;
  };
  container.addEventListener('focusin', settle);
  container.addEventListener('keydown', (event) => {
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    const all = buttons();
    all[all.indexOf(event.target as HTMLButtonElement) + move]?.focus();
  });
  settle();
  return settle;
}
