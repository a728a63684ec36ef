<?php

// In the migration for orders: $table->unique('cart');
DB::transaction(function () use ($cart) {
    $added = DB::table('orders')
        ->insertOrIgnore(['cart' => $cart]);
    abort_if($added === 0, 409, 'Already submitted');
    DB::table('wallets')->where('id', 1)->increment('spent', 100);
});
