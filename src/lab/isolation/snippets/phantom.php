<?php

// Breaks if $level is 'READ COMMITTED'.
// Holds from 'REPEATABLE READ' up.
if ($request === 'B') {
    DB::table('orders')->insert(['buyer' => 7]);
    return;
}
return DB::transaction(function () use ($level) {
    DB::statement("SET TRANSACTION ISOLATION LEVEL $level");
    $orders = DB::table('orders')->where('buyer', 7);
    return [$orders->count(), $orders->count()];
});
