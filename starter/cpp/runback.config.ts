import { defineConfig } from 'runback';

// Runback compiles the game before it takes a build.
export default defineConfig({ prepare: ['make', 'game'] });
