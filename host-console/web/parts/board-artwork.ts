// The parts of the board's drawing that never change.
import { svg } from '../ui/dom.ts';

export const BOARD_WIDTH = 460;
export const BOARD_HEIGHT = 206;

export const box = (look: string, x: number, y: number, width: number, height: number, rx = 2): SVGElement =>
  svg('rect', { class: look, x, y, width, height, rx });

export const silk = (text: string, x: number, y: number, look = ''): SVGElement =>
  svg('text', { class: `silk ${look}`, x, y, 'aria-hidden': true }, text);

function memoryChip(name: string, x: number, y: number): SVGElement[] {
  const pins = svg('path', { class: 'pins', d: `M${x + 3} ${y + 11}h46`, 'stroke-width': 28 });
  return [pins, box('chip', x, y, 52, 22), silk(name, x + 26, y + 14, 'marking')];
}

function connector(name: string, look: string, x: number, width: number): SVGElement[] {
  return [box('metal', x, 0, width, 14), box(look, x + 5, 0, width - 10, 9), silk(name, x + width / 2, 24)];
}

function header(name: string, x: number): SVGElement[] {
  const pins = svg('path', { class: 'header-pins', d: `M${x + 4.5} 27v78M${x + 9.5} 27v78` });
  return [box('chip', x, 22, 14, 86), pins, silk(name, x + 7, 118)];
}

export function artwork(): SVGElement[] {
  const corners = [9, BOARD_WIDTH - 9].flatMap((cx) => [9, BOARD_HEIGHT - 9].map((cy) => ({ cx, cy })));
  const bus = (draw: (offset: number) => string): string => [0, 4, 8, 12].map(draw).join('');
  const traces = [
    bus((offset) => `M232 ${47 + offset}h40`),
    bus((offset) => `M232 ${81 + offset}h40`),
    bus((offset) => `M344 ${60 + offset}h60`),
    bus((offset) => `M${296 + offset} 104v${8 + offset}l-10 10H${40 + offset * 14}`),
    bus((offset) => `M${318 + offset} 104v${20 - offset}l8 8h${62 - offset * 4}`),
  ];
  return [
    box('pcb', 0, 0, BOARD_WIDTH, BOARD_HEIGHT, 9),
    svg('path', { class: 'traces', d: traces.join('') }),
    ...corners.map((centre) => svg('circle', { class: 'hole', ...centre, r: 3.5 })),
    ...connector('USB BLASTER', 'chip', 118, 30),
    ...connector('VGA', 'vga', 222, 58),
    ...connector('RS-232', 'chip', 310, 58),
    ...memoryChip('SDRAM', 180, 42),
    ...memoryChip('SRAM', 180, 76),
    box('chip', 272, 34, 72, 72, 4),
    box('die', 279, 41, 58, 58, 3),
    silk('Nios II', 308, 74, 'marking large'),
    ...header('JP1', 404),
    ...header('JP2', 428),
    silk('DE1', 22, 46, 'name'),
  ];
}
