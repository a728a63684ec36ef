<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Closure;
use Illuminate\Support\Facades\Facade;
use Sekali\Client;
use Sekali\Laravel\Testing\Fake;

/**
 * The app's client.
 *
 * @mixin Client
 */
final class Sekali extends Facade
{
    /** Puts a ledger in memory in the server's place, for the rest of a test. */
    public static function fake(string $currency = 'IDR'): Fake
    {
        $fake = new Fake($currency);
        $client = new Client('http://sekali.invalid', 'fake', sleep: static fn () => null);
        self::swap($client->withTransport(fn () => new GuardedTransport($fake)));
        self::ignoreOpenTransactions();

        return $fake;
    }

    /** For a test that `RefreshDatabase` has wrapped. Transactions that begin later still count. */
    public static function ignoreOpenTransactions(): void
    {
        app(TransactionGuard::class)->ignoreOpen();
    }

    /**
     * Lets money move inside the transactions that are open now. The key must be in a row that was committed earlier.
     *
     * @template Result
     * @param Closure(): Result $work
     * @return Result
     */
    public static function withCommittedKey(Closure $work): mixed
    {
        return app(TransactionGuard::class)->whileIgnoringOpen($work);
    }

    protected static function getFacadeAccessor(): string
    {
        return Client::class;
    }
}
