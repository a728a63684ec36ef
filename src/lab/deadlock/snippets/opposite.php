<?php

DB::transaction(function () use ($from, $to) {
    foreach ([$from, $to] as $id) {
        DB::table('wallets')->lockForUpdate()->find($id);
    }
    DB::table('wallets')->where('id', $from)
        ->decrement('balance', 10);
    DB::table('wallets')->where('id', $to)
        ->increment('balance', 10);
    DB::table('transfers')->insert(['sender' => $from]);
});
