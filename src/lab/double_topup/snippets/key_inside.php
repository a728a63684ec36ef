<?php

// The column "payment" is the table's primary key.
DB::transaction(function () use ($payment) {
    $claimed = DB::table('idempotency_keys')
        ->insertOrIgnore(['payment' => $payment]);
    if ($claimed === 1) {
        DB::table('wallets')->where('id', 1)
            ->increment('balance', 50000);
    }
});
