<script setup>
import { router, useForm } from '@inertiajs/vue3';
import { computed, ref } from 'vue';

const props = defineProps({
  cartId: { type: String, required: true },
  idempotencyKey: { type: String, required: true },
  price: { type: Number, required: true },
  order: { type: Object, default: null },
});

// `transaction` names the error that belongs to no input.
const form = useForm({ quantity: 1, note: '', transaction: null });
const sendKey = ref(true);
const total = computed(() => props.price * form.quantity);

/** @param {number} amount */
const rupiah = (amount) => `Rp${amount.toLocaleString('id-ID')}`;

/** Left to itself, Inertia shows nothing when the network is down, and a proxy's error page in a modal. @param {string} message */
function whenUnanswered(message) {
  function tell() {
    form.setError('transaction', message);
    return false;
  }
  /** @param {{ headers: Record<string, string> }} response */
  const onHttpException = (response) => (response.headers['x-inertia'] ? undefined : tell());
  return { onNetworkError: tell, onHttpException };
}

// A second submit aborts the first, whose payment may be made already. With the same key, it gets that payment's answer.
function pay() {
  const key = sendKey.value ? props.idempotencyKey : null;
  form.transform((data) => ({ ...data, cart_id: props.cartId, total: total.value, key }));
  form.post('/', whenUnanswered('The shop did not answer. Check your connection, then try again or reload: you will not pay twice.'));
}

function orderAgain() {
  const options = whenUnanswered('The shop did not answer. Check your connection, then try again.');
  router.post('/next-cart', { cart_id: props.cartId }, { ...options, preserveState: false });
}
</script>

<template>
  <template v-if="order">
    <p role="status">Paid {{ rupiah(order.amount) }}. Your order is {{ order.id }}.</p>
    <button @click="orderAgain">Order again</button>
  </template>
  <form v-else @submit.prevent="pay">
    <p><label>Coffees <input v-model="form.quantity" type="number" min="1" required></label></p>
    <p><label>Note <input v-model="form.note" maxlength="200"></label></p>
    <p><label><input v-model="sendKey" type="checkbox"> Send the form's idempotency key</label></p>
    <p>Total: {{ rupiah(total) }}</p>
    <!-- Left enabled, so that you can double-click it. In your app, also add :disabled="form.processing". -->
    <button>Pay</button>
  </form>
  <p v-if="form.errors.transaction" role="alert">{{ form.errors.transaction }}</p>
</template>
