import { defineRunFeature } from '../run-feature.ts';

export default defineRunFeature({ options: {}, start: () => ({}) });
