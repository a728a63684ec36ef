<?php

$key = DB::table('idempotency_keys')->where('payment', $payment);
if ($key->doesntExist()) {
    DB::table('wallets')->where('id', 1)
        ->increment('balance', 50000);
    DB::table('idempotency_keys')
        ->insertOrIgnore(['payment' => $payment]);
}
