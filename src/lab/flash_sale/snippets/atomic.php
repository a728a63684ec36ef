<?php

DB::transaction(function () use ($buyer) {
    $changed = DB::table('products')
        ->where('id', 1)->where('stock', '>', 0)
        ->decrement('stock');
    abort_if($changed === 0, 409, 'Sold out');
    DB::table('orders')->insert(['buyer' => $buyer]);
});
