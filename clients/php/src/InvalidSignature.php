<?php

declare(strict_types=1);

namespace Sekali;

/** A webhook was not signed by sekali, or was signed too long ago. */
final class InvalidSignature extends SekaliException
{
}
