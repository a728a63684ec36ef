<script setup>
import { useForm } from '@inertiajs/vue3';
import { computed, ref } from 'vue';

const props = defineProps({
  cartId: { type: String, required: true },
  idempotencyKey: { type: String, required: true },
  price: { type: Number, required: true },
  orderId: { type: String, default: '' },
});

// `transaction` names the error that belongs to no input.
const form = useForm({ quantity: 1, note: '', transaction: null });
const sendKey = ref(true);
const total = computed(() => props.price * form.quantity);

// A second submit aborts the first, whose payment may be made already. With the same key, it gets that payment's answer.
function pay() {
  const key = sendKey.value ? props.idempotencyKey : null;
  form.transform((data) => ({ ...data, cart_id: props.cartId, total: total.value, key })).post('/');
}
</script>

<template>
  <p v-if="orderId" role="status">Paid. Your order is {{ orderId }}.</p>
  <form v-else @submit.prevent="pay">
    <p><label>Coffees <input v-model="form.quantity" type="number" min="1" required></label></p>
    <p><label>Note <input v-model="form.note" maxlength="200"></label></p>
    <p><label><input v-model="sendKey" type="checkbox"> Send an idempotency key</label></p>
    <p>Total: Rp{{ total.toLocaleString('id-ID') }}</p>
    <p v-if="form.errors.transaction" role="alert">{{ form.errors.transaction }}</p>
    <!-- Left enabled, so that you can double-click it. In your app, also add :disabled="form.processing". -->
    <button>Pay</button>
  </form>
</template>
