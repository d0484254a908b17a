import { defineConfig } from 'runback';

export default defineConfig({ assets: ['cartpole.py', '../../clients/runback.py'] });
