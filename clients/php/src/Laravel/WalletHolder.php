<?php

declare(strict_types=1);

namespace Sekali\Laravel;

/** Someone who can receive a transfer. `HasWallet` implements it for a model. */
interface WalletHolder
{
    /** @param string|null $currency Null for the holder's usual one. */
    public function getWallet(?string $currency = null): Wallet;
}
