<?php

declare(strict_types=1);

namespace Sekali;

use RuntimeException;

/** The parent of every error that comes from the server or from the way to it. */
abstract class SekaliException extends RuntimeException
{
}
