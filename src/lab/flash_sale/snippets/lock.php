<?php

// A TTL of 10 seconds. After waiting for 3, block() throws.
Cache::lock('product:1', 10)->block(3, function () use ($buyer) {
    $stock = DB::table('products')->where('id', 1)
        ->value('stock');
    abort_if($stock === 0, 409, 'Sold out');

    DB::transaction(function () use ($stock, $buyer) {
        DB::table('products')->where('id', 1)
            ->update(['stock' => $stock - 1]);
        DB::table('orders')->insert(['buyer' => $buyer]);
    });
});
