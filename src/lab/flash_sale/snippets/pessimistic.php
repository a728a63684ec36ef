<?php

// On SQLite, lockForUpdate() does nothing.
DB::transaction(function () use ($buyer) {
    $stock = DB::table('products')->where('id', 1)
        ->lockForUpdate()->value('stock');
    abort_if($stock === 0, 409, 'Sold out');
    DB::table('products')->where('id', 1)
        ->update(['stock' => $stock - 1]);
    DB::table('orders')->insert(['buyer' => $buyer]);
});
