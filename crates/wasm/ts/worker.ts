import { serve } from './instance.js';

const handle = serve({ send: (reply, transfer) => postMessage(reply, { transfer }) });
addEventListener('message', (event) => handle(event.data));
