import { defineConfig } from 'runback';

export default defineConfig({ prepare: ['make', 'lander'] });
