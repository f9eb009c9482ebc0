import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  // On AWS the console lives under a stage or a domain's base path.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The content security policy allows no `data:` URL.
    assetsInlineLimit: 0,
  },
  server: { proxy: { '/v1': process.env.SOMNI_URL || 'http://127.0.0.1:7411' } },
});
