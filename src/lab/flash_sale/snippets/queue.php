<?php

// Start exactly one worker: php artisan queue:work --queue=sale
// A crash can run a job twice, so give real orders a unique id.
dispatch(function () use ($buyer) {
    DB::transaction(function () use ($buyer) {
        $stock = DB::table('products')->where('id', 1)
            ->value('stock');
        if ($stock > 0) {
            DB::table('products')->where('id', 1)
                ->update(['stock' => $stock - 1]);
            DB::table('orders')->insert(['buyer' => $buyer]);
        }
    });
})->onQueue('sale');
