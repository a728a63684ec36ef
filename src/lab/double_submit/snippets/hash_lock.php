<?php

$hash = hash('sha256', "user=1&cart=$cart");
$lock = Cache::lock("checkout:$hash", 10);
abort_unless($lock->get(), 409, 'Already submitted');

try {
    DB::transaction(function () use ($cart) {
        DB::table('orders')->insert(['cart' => $cart]);
        DB::table('wallets')->where('id', 1)
            ->increment('spent', 100);
    });
} catch (Throwable $error) {
    $lock->release(); // Only a success keeps the lock.
    throw $error;
}
