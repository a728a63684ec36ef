<?php

Cache::lock('product:1', 10)->block(3, function () use ($buyer) {
    $stock = DB::table('products')->where('id', 1)
        ->value('stock');
    abort_if($stock === 0, 409, 'Sold out');

    // A pause of over 10 seconds here lets another buyer in.
    DB::transaction(function () use ($stock, $buyer) {
        DB::table('products')->where('id', 1)
            ->update(['stock' => $stock - 1]);
        DB::table('orders')->insert(['buyer' => $buyer]);
    });
});
