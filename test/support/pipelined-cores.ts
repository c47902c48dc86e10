// The DE1 Media Computer with its own /s, and with an /f.
import { DE1_MEDIA } from '../../emulator/system/de1-media.ts';

export const SMALL = DE1_MEDIA;
export const FAST = {
  ...DE1_MEDIA,
  cpu: {
    ...DE1_MEDIA.cpu,
    core: 'f',
    branchCounters: '2'.repeat(256),
    dataCache: { bytes: 2048, lineBytes: 32, bit31Bypasses: true },
  },
};
export const CORES = [
  ['/s', SMALL],
  ['/f', FAST],
];
