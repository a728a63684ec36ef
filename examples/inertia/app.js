import { createInertiaApp } from '@inertiajs/vue3';

import Checkout from './Checkout.vue';

createInertiaApp({ resolve: () => /** @type {any} */ (Checkout) });
