<?php

Cache::lock('product:1', 10)->block(3, function () use ($buyer) {
    $product = DB::table('products')->find(1);
    abort_if($product->stock === 0, 409, 'Sold out');

    DB::transaction(function () use ($product, $buyer) {
        $changed = DB::table('products')
            ->where('id', 1)->where('version', $product->version)
            ->increment('version', 1, [
                'stock' => $product->stock - 1,
            ]);
        abort_if($changed === 0, 409, 'Please try again');
        DB::table('orders')->insert(['buyer' => $buyer]);
    });
});
