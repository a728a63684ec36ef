<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\BatchIncomplete;
use Sekali\Http\Request;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type Batch from Shapes
 * @phpstan-import-type BatchResults from Shapes
 * @phpstan-import-type Charge from Shapes
 * @phpstan-import-type ImportPlan from Shapes
 * @phpstan-import-type ImportResult from Shapes
 * @phpstan-import-type PaymentReceipt from Shapes
 * @phpstan-import-type Refund from Shapes
 * @phpstan-import-type Topup from Shapes
 * @phpstan-import-type Transfer from Shapes
 * @phpstan-import-type Withdraw from Shapes
 */
trait MoneyRoutes
{
    /**
     * Credit a wallet, creating it if need be.
     *
     * `POST /topup`
     *
     * @param Topup $params
     * @return PaymentReceipt
     */
    public function topup(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'topup',
            'POST',
            '/topup',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Pay revenue or payees from a wallet, promotional credit first.
     *
     * `POST /charge`
     *
     * @param Charge $params
     * @return PaymentReceipt
     */
    public function charge(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'charge',
            'POST',
            '/charge',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Move cash from one wallet to another.
     *
     * `POST /transfer`
     *
     * @param Transfer $params
     * @return PaymentReceipt
     */
    public function transfer(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'transfer',
            'POST',
            '/transfer',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Pay cash out of a wallet.
     *
     * `POST /withdraw`
     *
     * @param Withdraw $params
     * @return PaymentReceipt
     */
    public function withdraw(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'withdraw',
            'POST',
            '/withdraw',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Reverse a transaction, in part or whole.
     *
     * `POST /refund`
     *
     * @param Refund $params
     * @return PaymentReceipt
     */
    public function refund(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'refund',
            'POST',
            '/refund',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Run up to 10,000 operations in order.
     *
     * `POST /batch`
     *
     * @param Batch $params
     * @return BatchResults
     * @throws BatchIncomplete if any operation failed
     */
    public function batch(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'batch',
            'POST',
            '/batch',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['results'],
        );

        return BatchIncomplete::throwIfAnyFailed($this->send($request)->json());
    }

    /**
     * Check a spreadsheet of top-ups or opening balances, and tell what it would pay.
     *
     * `POST /imports/plan`
     *
     * @param array{
     *     opening_balances?: bool,
     *     open_wallets?: bool,
     *     unit?: 'major'|'minor',
     *     locale?: 'id'|'en',
     *     ignore_column?: list<string>,
     * } $params
     * @return ImportPlan
     */
    public function planImport(string $contents, array $params = []): array
    {
        $request = new Request('planImport', 'POST', '/imports/plan', body: $contents, query: $params, marks: ['new']);

        return $this->send($request)->json();
    }

    /**
     * Pay the rows of a spreadsheet whose plan you have seen.
     *
     * `POST /imports`
     *
     * @param array{
     *     plan_id: string,
     *     opening_balances?: bool,
     *     open_wallets?: bool,
     *     unit?: 'major'|'minor',
     *     locale?: 'id'|'en',
     *     ignore_column?: list<string>,
     * } $params
     * @return ImportResult
     */
    public function applyImport(string $contents, array $params): array
    {
        $request = new Request('applyImport', 'POST', '/imports', body: $contents, query: $params, marks: ['new']);

        return $this->send($request)->json();
    }
}
