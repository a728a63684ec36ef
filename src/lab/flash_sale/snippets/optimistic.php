<?php

for ($try = 1; $try <= 3; $try++) {
    $product = DB::table('products')->find(1);
    abort_if($product->stock === 0, 409, 'Sold out');

    $won = DB::transaction(function () use ($product, $buyer) {
        $changed = DB::table('products')
            ->where('id', 1)->where('version', $product->version)
            ->increment('version', 1, [
                'stock' => $product->stock - 1,
            ]);
        return $changed === 1
            && DB::table('orders')->insert(['buyer' => $buyer]);
    });
    if ($won) {
        return;
    }
}
abort(409, 'Please try again');
