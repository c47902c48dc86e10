// The other end of the link, as docs/link.md describes it. It shares no code or constant with the product.
import { crc32 } from 'node:zlib';
import { line, pattern, positions, Sea, SHIPS, WEAPONS } from './rules.ts';

export const [HELLO, READY, DRAW, FIRE, RESULT, RESIGN, REFUSE] = [1, 2, 3, 4, 5, 6, 7];
export const WEAPON_NAMES = Object.keys(WEAPONS);
export const SHIP_NAMES = Object.values(WEAPONS);

export const squareByte = (name) => 16 * (name.charCodeAt(0) - 65) + Number(name.slice(1)) - 1;
export const squareName = (byte) => String.fromCharCode(65 + (byte >> 4)) + ((byte & 15) + 1);

export function linkFrame({ ack = false, sequence = 0, version = 1, from, to = 0, message = [] }) {
  const body = Buffer.from([
    ack ? 0x80 : 0,
    sequence,
    9 + message.length,
    0,
    version,
    ...Array(8),
    ...message,
    ...Array(4),
  ]);
  body.writeUInt32LE(from, 5);
  body.writeUInt32LE(to, 9);
  body.writeUInt32LE(crc32(body.subarray(0, -4)), body.length - 4);
  const escaped = [...body].flatMap((byte) => (byte === 0x7e || byte === 0x7d ? [0x7d, byte ^ 0x20] : [byte]));
  return Buffer.from([0x7e, ...escaped, 0x7e]);
}

/** Returns a function that takes bytes, and gives the link frames that they complete. */
export function frameReader() {
  let rest = '';
  return (bytes) => {
    const pieces = (rest + Buffer.from(bytes).toString('latin1')).split('\x7e');
    rest = pieces.pop();
    return pieces
      .map((piece) =>
        Buffer.from(
          piece.replace(/\x7d(.)/gs, (_, c) => String.fromCharCode(c.charCodeAt(0) ^ 0x20)),
          'latin1',
        ),
      )
      .filter((body) => body.length >= 17 && (body[0] & 0x7f) === 0 && body.readUInt16LE(2) === body.length - 8)
      .filter((body) => body.readUInt32LE(body.length - 4) === crc32(body.subarray(0, -4)))
      .map((body) => ({
        ack: body[0] === 0x80,
        sequence: body[1],
        version: body[4],
        from: body.readUInt32LE(5),
        to: body.readUInt32LE(9),
        message: [...body.subarray(13, -4)],
      }));
  };
}

/** The link channel. Times are in milliseconds. */
export class Link {
  opponent = 0;
  /** Every message taken, and every frame heard. */
  taken = [];
  heard = [];
  onMessage = () => {};
  #sent = [];
  #acknowledged = 0;
  #due = 0;
  #read = frameReader();

  constructor(write, identity = 0x7e7d0001) {
    this.write = write;
    this.identity = identity;
  }

  get delivered() {
    return this.#acknowledged === this.#sent.length;
  }

  send(...message) {
    if (this.delivered) this.#due = 0;
    this.#sent.push(message);
  }

  tick(now) {
    if (!this.#sent.length || now < this.#due) return;
    const number = Math.min(this.#acknowledged, this.#sent.length - 1);
    this.#due = now + (this.delivered ? 500 : 100);
    this.write(linkFrame({ sequence: number, from: this.identity, to: this.opponent, message: this.#sent[number] }));
  }

  receive(bytes) {
    for (const frame of this.#read(bytes)) {
      const { ack, sequence, version, from, to, message } = frame;
      this.heard.push(frame);
      if (version !== 1) throw new Error(`the other board speaks version ${version}`);
      if (to === 0 || to === this.identity) {
        this.opponent ||= from;
        if (from !== this.opponent) throw new Error('the other board has restarted');
        if (ack && !this.delivered && sequence === this.#acknowledged % 256) {
          this.#acknowledged++;
          if (!this.delivered) this.#due = 0;
        } else if (!ack && sequence === this.taken.length % 256) {
          this.taken.push(message);
          this.onMessage(message);
        }
      }
      if (!ack) this.write(linkFrame({ ack: true, sequence: this.taken.length - 1, from: this.identity, to: from }));
    }
  }
}

export function randomFleet(random, special) {
  const fleet = new Map();
  for (const [name, length] of Object.entries(special ? { ...SHIPS, special } : SHIPS)) {
    const taken = new Set([...fleet.values()].flat());
    fleet.set(name, random.pick(positions(length).filter((squares) => !squares.some((square) => taken.has(square)))));
  }
  return fleet;
}

/** Plays a whole game over a link. `strategy` picks each shot from what the answers have shown. */
export class Player {
  /** Becomes `won`, `lost` or `refused`. */
  outcome;
  marks = new Map();
  sunkAtOnce = [];
  #enemy = { ...SHIPS };

  constructor(link, { strategy, random, special = 0, side = 2, draw = random.below(256), fleet }) {
    Object.assign(this, { link, strategy, random, special, side, draw });
    this.sea = new Sea(fleet ?? randomFleet(random, special));
    link.onMessage = ([type, ...bytes]) => this.#handlers[type](...bytes);
    link.send(HELLO, side);
    link.send(READY, special ? 1 : 0, special, draw);
  }

  #handlers = {
    [HELLO]: (side) => {
      this.enemySide = side;
    },
    [READY]: (wish, length, draw) => {
      if (wish && this.special) this.#enemy.special = length;
      else this.sea.fleet.delete('special');
      this.enemySpecial = length;
      this.#handlers[DRAW](draw);
    },
    [DRAW]: (draw) => {
      const lead = this.draw - draw || this.enemySide - this.side;
      if (lead > 0) this.#fire();
      if (lead) return;
      this.draw = this.random.below(256);
      this.link.send(DRAW, this.draw);
    },
    [FIRE]: (number, corner, down) => {
      const weapon = WEAPON_NAMES[number];
      const squares = pattern(weapon, squareName(corner), down ? 'v' : 'h', this.enemySpecial);
      if (!this.#enemy[WEAPONS[weapon]] || !squares?.some((square) => !this.sea.marks.has(square)))
        throw new Error(`an impossible shot: ${weapon} ${squareName(corner)} ${down}`);
      const { answers, sunk, atOnce } = this.sea.shoot(squares, weapon);
      this.sunkAtOnce.push(...atOnce);
      const hits = answers.reduce((bits, answer, index) => bits | ((answer === 'hit') << index), 0);
      const wrecks = sunk.flatMap((name) => {
        const [first, second] = this.sea.fleet.get(name);
        return [SHIP_NAMES.indexOf(name), squareByte(first), Number(first[0] !== second[0])];
      });
      this.link.send(RESULT, hits, ...wrecks);
      if (this.sea.afloat.length) this.#fire();
      else this.outcome = 'lost';
    },
    [RESULT]: (hits, ...wrecks) => {
      for (const [index, square] of this.aimed.entries())
        if (!this.marks.has(square)) this.marks.set(square, (hits >> index) & 1 ? 'H' : 'W');
      while (wrecks.length) {
        const [ship, corner, down] = wrecks.splice(0, 3);
        const name = SHIP_NAMES[ship];
        for (const square of line(squareName(corner), this.#enemy[name], down ? 'v' : 'h')) this.marks.set(square, 'S');
        delete this.#enemy[name];
      }
      if (!Object.keys(this.#enemy).length) this.outcome = 'won';
    },
    [RESIGN]: () => {
      this.outcome = 'won';
    },
    [REFUSE]: () => {
      this.outcome = 'refused';
    },
  };

  #fire() {
    const { marks, special, random } = this;
    const { weapon, squares, direction } = this.strategy({ marks, weapons: this.sea.weapons, special, random });
    this.aimed = squares;
    this.link.send(FIRE, WEAPON_NAMES.indexOf(weapon), squareByte(squares[0]), Number(direction === 'v'));
  }
}
