import { button, iconButton } from './controls.ts';
import { type Child, h } from './dom.ts';

export function showDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const heading = h('header', {}, h('h2', {}, title));
  const dialog: HTMLDialogElement = h(
    'dialog',
    { 'aria-label': title, on: { close: () => dialog.remove() } },
    heading,
    ...content,
  );
  // Last in the document, so that the content gets the focus.
  dialog.append(iconButton('close', 'Close', () => dialog.close()));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A dialog that stays open, showing the reason, for as long as `accept` throws. */
function showForm(title: string, action: string, content: Child[], accept: () => unknown): void {
  const complaint = h('p', { class: 'complaint', role: 'alert' });
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    try {
      await accept();
      dialog.close();
    } catch (error) {
      complaint.textContent = messageOf(error);
    }
  };
  const buttons = [h('button', { class: 'button primary' }, action), button('Cancel', () => dialog.close())];
  const dialog = showDialog(title, h('form', { on: { submit } }, ...content, complaint, h('footer', {}, ...buttons)));
}

export function askText(title: string, label: string, value: string, accept: (text: string) => unknown): void {
  const input = h('input', { value, spellcheck: 'false', autocomplete: 'off' });
  showForm(title, 'OK', [h('label', { class: 'field' }, label, input)], () => accept(input.value.trim()));
  input.select();
}

export function confirmAction(action: string, question: string, accept: () => unknown): void {
  showForm(action, action, [h('p', {}, question)], accept);
}

/** Messages are written for the command line, where they follow `error:`. */
export const sentence = (text: string): string => text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());

export const messageOf = (error: unknown): string => sentence(error instanceof Error ? error.message : String(error));

const notices = h('div', { class: 'notices' });

/** A message that stays until it is dismissed. */
export function notify(text: string): void {
  if ([...notices.children].some(({ textContent }) => textContent === text)) return;
  const dismiss = iconButton('close', 'Dismiss', () => notice.remove());
  const notice = h('div', { class: 'notice', role: 'alert' }, h('span', {}, text), dismiss);
  notices.append(notice);
  if (notices.children.length > 3) notices.firstChild?.remove();
  document.body.append(notices);
}
