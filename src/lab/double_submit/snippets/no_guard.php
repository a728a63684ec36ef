<?php

DB::transaction(function () use ($cart) {
    DB::table('orders')->insert(['cart' => $cart]);
    DB::table('wallets')->where('id', 1)->increment('spent', 100);
});
