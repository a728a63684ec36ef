<?php

// After 10 seconds a copy gets the lock too, and goes on.
$hash = hash('sha256', "user=1&cart=$cart");
$lock = Cache::lock("checkout:$hash", 10);
abort_unless($lock->get(), 409, 'Already submitted');

DB::transaction(function () use ($cart) {
    DB::table('orders')->insert(['cart' => $cart]);
    DB::table('wallets')->where('id', 1)->increment('spent', 100);
});
