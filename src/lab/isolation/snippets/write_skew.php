<?php

// Breaks unless $level is 'SERIALIZABLE'. There,
// the loser gets an exception, and must start again.
DB::transaction(function () use ($level, $wallet) {
    DB::statement("SET TRANSACTION ISOLATION LEVEL $level");
    $total = DB::table('wallets')->sum('balance');
    abort_if($total < 80, 402, 'Not enough money');
    DB::table('wallets')->where('id', $wallet)
        ->decrement('balance', 80);
});
