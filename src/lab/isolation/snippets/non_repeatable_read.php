<?php

// Breaks if $level is 'READ COMMITTED'.
// Holds from 'REPEATABLE READ' up.
if ($request === 'B') {
    DB::table('products')->where('id', 1)->update(['stock' => 0]);
    return;
}
return DB::transaction(function () use ($level) {
    DB::statement("SET TRANSACTION ISOLATION LEVEL $level");
    $product = DB::table('products')->where('id', 1);
    return [$product->value('stock'), $product->value('stock')];
});
