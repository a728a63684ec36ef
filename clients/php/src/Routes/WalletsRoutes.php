<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Format;
use Sekali\Http\Request;
use Sekali\Pages;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type Controls from Shapes
 * @phpstan-import-type CreditView from Shapes
 * @phpstan-import-type CurrencyView from Shapes
 * @phpstan-import-type DeclareCurrency from Shapes
 * @phpstan-import-type Denomination from Shapes
 * @phpstan-import-type HoldView from Shapes
 * @phpstan-import-type LimitView from Shapes
 * @phpstan-import-type PutTier from Shapes
 * @phpstan-import-type SaleView from Shapes
 * @phpstan-import-type SearchResult from Shapes
 * @phpstan-import-type StatementLine from Shapes
 * @phpstan-import-type Tier from Shapes
 * @phpstan-import-type WalletAnswer from Shapes
 * @phpstan-import-type WalletChange from Shapes
 * @phpstan-import-type WalletView from Shapes
 */
trait WalletsRoutes
{
    /**
     * Read a wallet, or its balance at a time.
     *
     * `GET /wallets/{user_id}`
     *
     * @param array{currency?: string, at?: string} $params
     * @return WalletAnswer
     */
    public function getWallet(string|int $userId, array $params = []): array
    {
        $request = new Request('getWallet', 'GET', '/wallets/%s', [$userId], query: $params, marks: ['user_id']);

        return $this->send($request)->json();
    }

    /**
     * Freeze or block a wallet, or set its limits.
     *
     * `PATCH /wallets/{user_id}`
     *
     * @param Controls $params
     * @return WalletView
     */
    public function editWallet(
        string|int $userId,
        array $params,
        string $idempotencyKey,
        string|int|null $ifMatch = null,
    ): array {
        $request = new Request(
            'editWallet',
            'PATCH',
            '/wallets/%s',
            [$userId],
            body: $params,
            idempotencyKey: $idempotencyKey,
            ifMatch: $ifMatch,
            marks: ['user_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Create a wallet if it is not there, and set any controls.
     *
     * `PUT /wallets/{user_id}`
     *
     * @param Controls $params
     * @return WalletView
     */
    public function openWallet(
        string|int $userId,
        array $params = [],
        string|int|null $ifMatch = null,
        string|null $ifNoneMatch = null,
    ): array {
        $request = new Request(
            'openWallet',
            'PUT',
            '/wallets/%s',
            [$userId],
            body: $params,
            ifMatch: $ifMatch,
            ifNoneMatch: $ifNoneMatch,
            marks: ['user_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * List a wallet's entries, with a running balance.
     *
     * `GET /wallets/{user_id}/transactions`
     *
     * @param array{
     *     currency?: string,
     *     type?: (
     *         'topup'
     *         |'charge'
     *         |'withdraw'
     *         |'transfer'
     *         |'refund'
     *         |'capture'
     *         |'order'
     *         |'expiry'
     *         |'reversal'
     *         |'reinstatement'
     *         |'opening'
     *         |'fee'
     *         |'share'
     *         |'share_refund'
     *     ),
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<StatementLine>
     */
    public function listWalletTransactions(string|int $userId, array $params = []): Pages
    {
        $request = new Request(
            'listWalletTransactions',
            'GET',
            '/wallets/%s/transactions',
            [$userId],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * List a wallet's open holds.
     *
     * `GET /wallets/{user_id}/holds`
     *
     * @param array{currency?: string, limit?: int, cursor?: string} $params
     * @return Pages<HoldView>
     */
    public function listWalletHolds(string|int $userId, array $params = []): Pages
    {
        $request = new Request(
            'listWalletHolds',
            'GET',
            '/wallets/%s/holds',
            [$userId],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * List a wallet's promotional credits.
     *
     * `GET /wallets/{user_id}/credits`
     *
     * @param array{currency?: string} $params
     * @return Pages<CreditView>
     */
    public function listWalletCredits(string|int $userId, array $params = []): Pages
    {
        $request = new Request(
            'listWalletCredits',
            'GET',
            '/wallets/%s/credits',
            [$userId],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * List the changes of a wallet's controls, and the keys that made them.
     *
     * `GET /wallets/{user_id}/changes`
     *
     * @param array{
     *     currency?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<WalletChange>
     */
    public function listWalletChanges(string|int $userId, array $params = []): Pages
    {
        $request = new Request(
            'listWalletChanges',
            'GET',
            '/wallets/%s/changes',
            [$userId],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * List the period limits of a wallet and of its tier, with what is left of each.
     *
     * `GET /wallets/{user_id}/limits`
     *
     * @param array{currency?: string} $params
     * @return Pages<LimitView>
     */
    public function listWalletLimits(string|int $userId, array $params = []): Pages
    {
        $request = new Request(
            'listWalletLimits',
            'GET',
            '/wallets/%s/limits',
            [$userId],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * Close an empty wallet to every movement.
     *
     * `POST /wallets/{user_id}/close`
     *
     * @param array{currency?: string} $params
     * @return WalletView
     */
    public function closeWallet(
        string|int $userId,
        array $params,
        string $idempotencyKey,
        string|int|null $ifMatch = null,
    ): array {
        $request = new Request(
            'closeWallet',
            'POST',
            '/wallets/%s/close',
            [$userId],
            query: $params,
            idempotencyKey: $idempotencyKey,
            ifMatch: $ifMatch,
            marks: ['user_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Open a closed wallet again.
     *
     * `POST /wallets/{user_id}/reopen`
     *
     * @param array{currency?: string} $params
     * @return WalletView
     */
    public function reopenWallet(
        string|int $userId,
        array $params,
        string $idempotencyKey,
        string|int|null $ifMatch = null,
    ): array {
        $request = new Request(
            'reopenWallet',
            'POST',
            '/wallets/%s/reopen',
            [$userId],
            query: $params,
            idempotencyKey: $idempotencyKey,
            ifMatch: $ifMatch,
            marks: ['user_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * List or search wallets.
     *
     * `GET /wallets`
     *
     * @param array{
     *     user_id?: string,
     *     search?: string,
     *     contains?: string,
     *     currency?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<WalletView>
     */
    public function listWallets(array $params = []): Pages
    {
        $request = new Request('listWallets', 'GET', '/wallets', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Download a wallet's statement for a spreadsheet.
     *
     * `GET /wallets/{user_id}/statement.csv`
     *
     * @param array{
     *     currency?: string,
     *     type?: (
     *         'topup'
     *         |'charge'
     *         |'withdraw'
     *         |'transfer'
     *         |'refund'
     *         |'capture'
     *         |'order'
     *         |'expiry'
     *         |'reversal'
     *         |'reinstatement'
     *         |'opening'
     *         |'fee'
     *         |'share'
     *         |'share_refund'
     *     ),
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     key_id?: string,
     *     actor?: string,
     *     locale?: 'id'|'en',
     *     timezone?: string,
     * } $params
     * @return resource
     */
    public function exportWalletStatement(string|int $userId, array $params = []): mixed
    {
        $request = new Request(
            'exportWalletStatement',
            'GET',
            '/wallets/%s/statement.csv',
            [$userId],
            query: $params,
            marks: ['text/csv'],
            answer: Format::File,
        );

        return $this->send($request)->stream();
    }

    /**
     * List the payments that a wallet has had a share of.
     *
     * `GET /wallets/{user_id}/sales`
     *
     * @param array{
     *     currency?: string,
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<SaleView>
     */
    public function listWalletSales(string|int $userId, array $params = []): Pages
    {
        $request = new Request(
            'listWalletSales',
            'GET',
            '/wallets/%s/sales',
            [$userId],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * Find wallets by a part of their id, and anything else by its id, cart, reference or idempotency key.
     *
     * `GET /search`
     *
     * @param array{q: string} $params
     * @return SearchResult
     */
    public function search(array $params): array
    {
        $request = new Request('search', 'GET', '/search', query: $params, marks: ['wallets']);

        return $this->send($request)->json();
    }

    /**
     * List the currencies that are declared or in use.
     *
     * `GET /currencies`
     *
     * @return Pages<CurrencyView>
     */
    public function listCurrencies(): Pages
    {
        $request = new Request('listCurrencies', 'GET', '/currencies', marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Declare points, coins or another currency outside ISO 4217.
     *
     * `POST /currencies`
     *
     * @param DeclareCurrency $params
     * @return Denomination
     */
    public function declareCurrency(array $params): array
    {
        $request = new Request('declareCurrency', 'POST', '/currencies', body: $params, marks: ['code']);

        return $this->send($request)->json();
    }

    /**
     * List tiers.
     *
     * `GET /tiers`
     *
     * @return Pages<Tier>
     */
    public function listTiers(): Pages
    {
        $request = new Request('listTiers', 'GET', '/tiers', marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Set the controls that the wallets of a tier share.
     *
     * `PUT /tiers/{name}`
     *
     * @param PutTier $params
     * @return Tier
     */
    public function putTier(
        string|int $name,
        array $params = [],
        string|int|null $ifMatch = null,
        string|null $ifNoneMatch = null,
    ): array {
        $request = new Request(
            'putTier',
            'PUT',
            '/tiers/%s',
            [$name],
            body: $params,
            ifMatch: $ifMatch,
            ifNoneMatch: $ifNoneMatch,
            marks: ['name'],
        );

        return $this->send($request)->json();
    }
}
