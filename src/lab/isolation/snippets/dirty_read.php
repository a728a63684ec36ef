<?php

// PostgreSQL shows B the committed value at every $level.
if ($request === 'A') {
    DB::beginTransaction();
    DB::table('products')->where('id', 1)->update(['stock' => 0]);
    DB::rollBack();
    return;
}
return DB::transaction(function () use ($level) {
    DB::statement("SET TRANSACTION ISOLATION LEVEL $level");
    return DB::table('products')->where('id', 1)->value('stock');
});
