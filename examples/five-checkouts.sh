#!/usr/bin/env bash
# Sends one checkout five times at once, first without an idempotency key and then with one.
set -euo pipefail

url=${SEKALI_URL:-http://127.0.0.1:8080}
user=demo-$$-$RANDOM

# call PATH CURL_ARGUMENT...
call() { curl -sS "$url$1" -H @<(echo "Authorization: Bearer $SEKALI_API_KEY") "${@:2}"; }

# five_at_once CART CURL_ARGUMENT...
five_at_once() {
  for _ in 1 2 3 4 5; do
    call /checkout -d "{\"user_id\": \"$user\", \"cart_id\": \"$1\", \"amount\": 15000}" "${@:2}" |
      jq -r '"  \(.code // .status) \(.order_id // "")"' &
  done
  wait
}

: "${SEKALI_API_KEY:?Set it to a write or admin key}"
call /topup --fail -o /dev/null -H "Idempotency-Key: $user-funds" -d "{\"user_id\": \"$user\", \"amount\": 100000}"

echo "Without a key, one pays and four are turned away:"
five_at_once cart-1
echo "With a key, one pays and all five get its answer:"
five_at_once cart-2 -H "Idempotency-Key: $user-cart-2"
echo "Balance after two orders of 15000 from 100000: $(call "/wallets/$user" | jq .balance)"
