<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Closure;
use Illuminate\Database\Connection;

/**
 * A rollback cannot undo a payment. It would erase the app's record of it, and may hand its id to the next customer.
 *
 * @internal
 */
final class TransactionGuard
{
    /** @var array<string, int> How many levels do not count, by connection. */
    private array $ignored = [];

    /** @throws InsideTransaction */
    public function check(string $operation): void
    {
        foreach (self::levels() as $name => $level) {
            if ($level > ($this->ignored[$name] ?? 0)) {
                throw new InsideTransaction(
                    "sekali's $operation was called inside a transaction on the \"$name\" connection, "
                    . 'and a rollback would not undo it. Commit the row that holds the key first, '
                    . 'or call it from DB::afterCommit().'
                );
            }
        }
    }

    public function ignoreOpen(): void
    {
        $this->ignored = self::levels();
    }

    public function whileIgnoringOpen(Closure $work): mixed
    {
        $before = $this->ignored;
        $this->ignoreOpen();
        try {
            return $work();
        } finally {
            $this->ignored = $before;
        }
    }

    /** @return array<string, int> */
    private static function levels(): array
    {
        $connections = app()->bound('db') ? app('db')->getConnections() : [];

        return array_map(fn (Connection $connection): int => $connection->transactionLevel(), $connections);
    }
}
