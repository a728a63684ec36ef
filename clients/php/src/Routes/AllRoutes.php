<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

trait AllRoutes
{
    use AccessRoutes;
    use EventsRoutes;
    use GatewaysRoutes;
    use HoldsRoutes;
    use JournalRoutes;
    use MoneyRoutes;
    use OperationsRoutes;
    use OrdersRoutes;
    use ProductsRoutes;
    use StatusRoutes;
    use WalletsRoutes;
    use WebhooksRoutes;
}
