<?php

// Breaks if $level is 'READ COMMITTED'.
// From 'REPEATABLE READ' up, the loser gets an exception.
DB::transaction(function () use ($level, $buyer) {
    DB::statement("SET TRANSACTION ISOLATION LEVEL $level");
    $stock = DB::table('products')->where('id', 1)
        ->value('stock');
    abort_if($stock === 0, 409, 'Sold out');
    DB::table('products')->where('id', 1)
        ->update(['stock' => $stock - 1]);
    DB::table('orders')->insert(['buyer' => $buyer]);
});
