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
 * @phpstan-import-type ApiKey from Shapes
 * @phpstan-import-type Identity from Shapes
 * @phpstan-import-type IssuedKey from Shapes
 * @phpstan-import-type NewKey from Shapes
 * @phpstan-import-type Rotation from Shapes
 * @phpstan-import-type Token from Shapes
 * @phpstan-import-type TokenRequest from Shapes
 */
trait AccessRoutes
{
    /**
     * List secret keys, with when each was last used.
     *
     * `GET /keys`
     *
     * @return Pages<ApiKey>
     */
    public function listKeys(): Pages
    {
        $request = new Request('listKeys', 'GET', '/keys', marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Make a secret key.
     *
     * `POST /keys`
     *
     * @param NewKey $params
     * @return IssuedKey
     */
    public function createKey(array $params): array
    {
        $request = new Request('createKey', 'POST', '/keys', body: $params, marks: ['key_id']);

        return $this->send($request)->json();
    }

    /**
     * Give a key a new secret.
     *
     * `POST /keys/{id}/rotate`
     *
     * @param Rotation $params
     * @return IssuedKey
     */
    public function rotateKey(string|int $id, array $params = []): array
    {
        $request = new Request('rotateKey', 'POST', '/keys/%s/rotate', [$id], body: $params, marks: ['key_id']);

        return $this->send($request)->json();
    }

    /**
     * End a key and its user tokens.
     *
     * `DELETE /keys/{id}`
     */
    public function revokeKey(string|int $id): void
    {
        $request = new Request('revokeKey', 'DELETE', '/keys/%s', [$id], answer: Format::Nothing);

        $this->send($request);
    }

    /**
     * Make a token with which one user reads their own wallet and buys at the server's prices.
     *
     * `POST /tokens`
     *
     * @param TokenRequest $params
     * @return Token
     */
    public function issueToken(array $params): array
    {
        $request = new Request('issueToken', 'POST', '/tokens', body: $params, marks: ['token']);

        return $this->send($request)->json();
    }

    /**
     * Tell whose key or token this is.
     *
     * `GET /whoami`
     *
     * @return Identity
     */
    public function whoami(): array
    {
        $request = new Request('whoami', 'GET', '/whoami', marks: ['key_id', 'user_id']);

        return $this->send($request)->json();
    }
}
