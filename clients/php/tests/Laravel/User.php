<?php

declare(strict_types=1);

namespace Sekali\Tests\Laravel;

use Illuminate\Database\Eloquent\Model;
use Sekali\Laravel\HasWallet;
use Sekali\Laravel\WalletHolder;

final class User extends Model implements WalletHolder
{
    use HasWallet;
}
