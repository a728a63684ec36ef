<?php

declare(strict_types=1);

return [
    'balance_limit_exceeded' => 'Transaksi ini akan melampaui batas saldo dompet.',
    'cart_already_ordered' => 'Keranjang ini sudah dipesan.',
    'duplicate_submission' => 'Pesanan ini sedang diproses.',
    'hold_closed' => 'Reservasi ini sudah berakhir.',
    'hold_expired' => 'Reservasi ini sudah kedaluwarsa.',
    'insufficient_funds' => 'Saldo yang tersedia tidak cukup.',
    'operation_cancelled' => 'Pembayaran ini sudah dibatalkan.',
    'out_of_stock' => 'Stok tidak cukup.',
    'outcome_unknown' => 'Kami belum dapat memastikan apakah transaksi ini berhasil. Coba lagi sebentar lagi.',
    'period_limit_exceeded' => 'Transaksi ini akan melampaui batas harian, mingguan, atau bulanan dompet.',
    'price_changed' => 'Harga sudah berubah. Periksa total yang baru.',
    'product_inactive' => 'Produk ini tidak sedang dijual.',
    'rate_limited' => 'Terlalu banyak percobaan. Coba lagi sebentar lagi.',
    'refund_exceeds_original' => 'Jumlah itu melebihi sisa dana yang dapat dikembalikan.',
    'unavailable' => 'Dompet sedang tidak dapat diakses. Coba lagi sebentar lagi.',
    'wallet_blocked' => 'Dompet diblokir.',
    'wallet_closed' => 'Dompet sudah ditutup.',
    'wallet_frozen' => 'Dompet dibekukan.',
    'wallet_not_found' => 'Dompet tidak ditemukan.',
];
