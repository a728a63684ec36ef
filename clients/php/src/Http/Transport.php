<?php

declare(strict_types=1);

namespace Sekali\Http;

/** Makes one attempt at a request. */
interface Transport
{
    /** @throws NoAnswer */
    public function send(Request $request): Response;
}
